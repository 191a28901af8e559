# Turns a public header into a page of the manual, and fails if a function, a type or a limit has no comment.
#
# The header's first comment introduces the page, and /* ---- Title ---- */ starts a section. Declarations with no blank
# line between them are one entry, whose text is the comment above them. Other comments stay in the code.

function complain(what) {
    printf "%s:%d: %s\n", FILENAME, FNR, what >"/dev/stderr"
    has_failed = 1
}

# Names of the API become code, and nothing else may be taken for Markdown or HTML.
function prose(text,    out, name) {
    while (match(text, /`[^`]*`|<retick\/[a-z]+\.h>|(rtk|RTK)_[A-Za-z0-9_]+|[<*]/)) {
        name = substr(text, RSTART, RLENGTH)
        out = out substr(text, 1, RSTART - 1)
        text = substr(text, RSTART + RLENGTH)
        if (name ~ /^<retick/)
            out = out "[" substr(name, 9, length(name) - 9) "](" substr(name, 9, length(name) - 11) ".md)"
        else
            out = out (name ~ /^`/ ? name : length(name) == 1 ? "\\" name : "`" name "`")
    }
    return out text
}

function add_comment_line(line) {
    sub(/ *\*\/$/, "", line)
    sub(/^(\/\*| \*) ?/, "", line)
    comment = comment (line ~ /^    / ? line : prose(line)) "\n"
}

function name_in(line) {
    if (line ~ /^#define/)
        match(line, /RTK_[A-Z0-9_]+/)
    else if (line ~ /\(/)
        match(line, /rtk_[a-z0-9_]+\(/)
    else
        match(line, /rtk_[a-z0-9_]+( \{|;)/)
    line = substr(line, RSTART, RLENGTH)
    sub(/[ {(;]+$/, "", line)
    return line
}

function end_entry() {
    if (unexplained != "")
        complain(unexplained " has no comment")
    if (code != "")
        printf "\n### %s\n\n```c\n%s```\n", names, code
    sub(/\n+$/, "", comment)
    if (comment != "")
        printf "\n%s\n", comment
    comment = code = names = unexplained = ""
}

function begin_declaration(line,    name) {
    if (unexplained != "")
        complain(unexplained " has no comment")
    name = name_in(line)
    names = names (names == "" ? "" : ", ") "`" name "`"
    unexplained = comment == "" && line !~ /^#define/ || comment == "" && name ~ /^RTK_M(AX|IN)_/ ? name : ""
}

FNR == 1 {
    page = FILENAME
    sub(/.*\//, "", page)
    printf "<!-- Written by `make reference` from the header. Edit that. -->\n# [retick/%s](../../%s)\n", page, FILENAME
}

# What is inside a condition, other than the header's guard, differs by compiler and is no part of the API.
/^#if/ { depth++; if (depth > 1) comment = ""; end_entry(); next }
/^#endif/ { depth--; next }
depth > 1 || /^#define RETICK_|^#include|^\/\/ (NOLINT|clang-format)/ { next }

/^\/\* ---- / { end_entry(); gsub(/^\/\* ---- | ---- \*\/$/, ""); printf "\n## %s\n", prose($0); next }
/^\/\*/ { if (code != "") end_entry(); is_in_comment = 1 }
is_in_comment { add_comment_line($0); is_in_comment = $0 !~ /\*\/$/; next }

# An inline function is shown as any other is.
/^\{$/, /^\}$/ { next }
/^static inline / { sub(/^static inline/, "RTK_API"); $0 = $0 ";" }

/^$/ && !is_in_braces { end_entry(); next }
/^(RTK_API|typedef|#define) / { begin_declaration($0) }
/^typedef.*\{/ { is_in_braces = 1 }
/^(typedef.*)?\} rtk_/ { is_in_braces = 0 }
/\/\*/ && !is_in_braces { unexplained = "" }
{ sub(/^RTK_API /, ""); sub(/ +\\$/, " \\"); code = code $0 "\n" }

END { end_entry(); exit has_failed }
