<tileset tilewidth="16" tileheight="16" tilecount="4" objectalignment="bottom">
 <tileoffset x="0" y="0"/>
 <tile id="1"><objectgroup><object x="0" y="16"><polygon points="0,0 16,0 16,-16"/></object></objectgroup></tile>
 <tile id="2" class="ball">
  <image width="16" height="16"/>
  <objectgroup><object x="2" y="2" width="12" height="12"><ellipse/></object></objectgroup>
 </tile>
 <tile id="3"><properties><property name="oneWay" type="bool" value="true"/></properties></tile>
</tileset>
