# Writes a call of each public function that it is shown, with zeros for arguments: CALL(name, arguments).
# A world, match, client, host or error is passed as the variable of that name, and a handle as one named for its type.
/^RTK_API .*\(/, /;/ { declaration = declaration " " $0 }

declaration ~ /;/ {
    sub(/\);.*/, "", declaration)
    match(declaration, /rtk_[a-z0-9_]+\(/)
    name = substr(declaration, RSTART, RLENGTH - 1)
    count = split(substr(declaration, RSTART + RLENGTH), parameters, ",")
    arguments = ""
    for (i = 1; i <= count && parameters[i] != "void"; i++) {
        sub(/^ *(const )?/, "", parameters[i])
        split(parameters[i], words, " ")
        if (words[1] ~ /^rtk_(world|match|client|host|error)\*$/ || words[1] ~ /^rtk_(body|shape|joint|entity|marker)$/)
            argument = substr(words[1], 5, length(words[1]) - 4 - (words[1] ~ /\*/))
        else
            argument = parameters[i] ~ /\*/ ? "NULL" : "(" words[1] ") { 0 }"
        arguments = arguments (i > 1 ? ", " : "") argument
    }
    printf "%s(%s, %s);\n", declaration ~ /^ RTK_API (bool|rtk_[a-z]+\*) .*rtk_error\* error$/ ? "CALL_THAT_EXPLAINS" : "CALL", name, arguments
    declaration = ""
}
