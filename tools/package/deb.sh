#!/bin/sh
# deb.sh PACKAGE VERSION BUILD PROGRAM...: makes a Debian package of what install.sh installs, with the service.
set -eu
umask 022
package=$1 version=$2 build=$3
shift 2

work=$(cd "$build" && pwd)/deb
stage=$work/debian/retick
docs=$stage/usr/share/doc/retick
maintainer="${DEBFULLNAME:-The retick authors} <${DEBEMAIL:-retick@localhost}>"
SOURCE_DATE_EPOCH=${SOURCE_DATE_EPOCH:-$(git log -1 --format=%ct 2>/dev/null || date +%s)}
export SOURCE_DATE_EPOCH

add_service() {
    install -D -m 644 tools/deploy/retickd.service "$stage/lib/systemd/system/retickd.service"
    install -D -m 644 tools/deploy/retickd.conf "$stage/etc/retick/retickd.conf"
}

add_documents() {
    { cat "$docs/LICENSE" && echo && echo "third-party-notices.txt has the notices of the works that retick is built on."; } \
        >"$docs/copyright"
    printf 'retick (%s) unstable; urgency=medium\n\n  * See CHANGELOG.md.\n\n -- %s  %s\n' \
        "$version" "$maintainer" "$(date -uR -d "@$SOURCE_DATE_EPOCH")" | gzip -9n >"$docs/changelog.gz"
    mkdir -p "$stage/usr/share/man/man1"
    for program in "$stage"/usr/bin/*; do
        page=$stage/usr/share/man/man1/${program##*/}.1
        case ${program##*/} in
        retickd) summary='match server for 2D physics games' ;;
        retick-play) summary='play a retick game in a window' ;;
        *) summary='start, test and debug retick games' ;;
        esac
        help2man --no-info --name="$summary" --version-string="$version" --source=retick --output="$page" "$program"
        gzip -9n "$page"
    done
    install -D -m 644 tools/package/debian/lintian-overrides "$stage/usr/share/lintian/overrides/retick"
}

strip_binaries() {
    set -- --remove-section=.comment --remove-section=.note --enable-deterministic-archives
    strip "$@" --strip-unneeded "$stage"/usr/bin/* "$stage"/usr/lib/*.so."$version" "$stage"/usr/lib/retick/*.so
    strip "$@" --strip-debug "$stage"/usr/lib/*.a
}

# What only the viewer needs is recommended, so that a server can do without SDL.
write_control() (
    cp tools/package/debian/control "$work/debian/control"
    for file in conffiles triggers postinst prerm postrm; do
        cp tools/package/debian/$file "$stage/DEBIAN"
    done
    cd "$work"
    gzip -dc "$docs/changelog.gz" >debian/changelog
    for name in retick retick-host; do
        echo "lib$name ${version%.*} retick (>= $version)"
    done >"$stage/DEBIAN/shlibs"
    set -- "$stage/usr/bin/retick" "$stage/usr/bin/retickd" "$stage"/usr/lib/*.so."$version" "$stage"/usr/lib/retick/*.so
    [ ! -e "$stage/usr/bin/retick-play" ] || set -- "$@" -dRecommends "$stage/usr/bin/retick-play"
    # The warnings left out are of the rtk_ names that modules find in the daemon.
    dpkg-shlibdeps --warnings=0 -xretick "$@"
    echo "shlibs:Recommends?=" | cat - debian/substvars >debian/all-substvars
    dpkg-gencontrol -Tdebian/all-substvars -P"$stage" -DMaintainer="$maintainer"
    cd "$stage"
    chmod 644 DEBIAN/conffiles DEBIAN/triggers
    chmod 755 DEBIAN/postinst DEBIAN/prerm DEBIAN/postrm
    find usr lib -type f -print0 | sort -z | xargs -0 md5sum >DEBIAN/md5sums
)

rm -rf "$work"
DESTDIR=$stage PREFIX=/usr tools/package/install.sh "$@" >/dev/null
rm -r "$stage/usr/share/retick"
mkdir "$stage/DEBIAN"
add_service
add_documents
strip_binaries
write_control
dpkg-deb --root-owner-group --build "$stage" "$package" >/dev/null
rm -rf "$work"
echo "Made $package"
