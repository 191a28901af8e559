#!/bin/sh
# Writes the reference into a folder, from the public headers: reference.md, and a page for each header in reference/.
# Run it from the top of the checkout.
set -eu
export LC_ALL=C
folder=${1:?usage: reference.sh FOLDER}
headers=$(ls server/include/retick/*.h client/include/retick/*.h proto/include/retick/*.h box2d/include/retick/*.h |
    sort -t / -k 4)

page_of() {
    echo "reference/$(basename "$1" .h).md"
}

mkdir -p "$folder/reference"
rm -f "$folder"/reference/*.md
status=0
for header in $headers; do
    awk -f tools/build/reference.awk "$header" >"$folder/$(page_of "$header")" || status=1
done

{
    cat <<'TEXT'
<!-- Written by `make reference` from the headers. Edit those. -->
# Reference

Every public function, type and limit, with a page for each header. A game includes `<retick/game.h>`, a client
`<retick/client.h>`, and a program that hosts `<retick/host.h>`; each brings in all that it needs. Where a comment on a
member starts with a value, that is its default.

| Header | About | Declares |
|---|---|---|
TEXT
    for header in $headers; do
        page=$(page_of "$header")
        about=$(sed -n '4,/^$/p' "$folder/$page" | tr '\n' ' ' | sed 's/\. .*//')
        names=$(sed -n 's/^### //p' "$folder/$page" | tr '\n' ' ' | tr -d , | sed 's/ $//')
        echo "| [$(basename "$header")]($page) | $about | $names |"
    done
    printf '\n## Limits\n\n| Name | Value | Header |\n|---|---|---|\n'
    for header in $headers; do
        sed -n -E "s,^#define (RTK_M(AX|IN)_[A-Z_]+) ([^/]*[^/ ]).*,| \`\1\` | \`\3\` | [${header##*/}]($(page_of "$header")) |,p" \
            "$header"
    done
    printf '\n[physics.md](physics.md) has the ranges of values and the sizes of worlds.\n'
} >"$folder/reference.md"
exit $status
