# Shared by install.sh and uninstall.sh: where retick goes, and how what went there is taken away.
case $PREFIX in
/*) ;;
*) echo "PREFIX must be an absolute path, and \"$PREFIX\" is not." >&2 && exit 2 ;;
esac
root=${DESTDIR:-}${PREFIX%/}
manifest=$root/share/retick/installed-files.txt

# Only the listed files go, and then those of retick's own folders that are empty, so a user's modules stay.
remove_installed() {
    while IFS= read -r file; do
        rm -f "$root/$file"
    done <"$manifest"
    rm "$manifest"
    for folder in include/retick lib/retick lib/cmake/retick share/doc/retick share/retick; do
        [ ! -d "$root/$folder" ] || find "$root/$folder" -depth -type d -empty -delete
    done
}

refresh_loader() {
    case $root in
    /usr | /usr/local) [ "$(id -u)" != 0 ] || ldconfig ;;
    esac
}
