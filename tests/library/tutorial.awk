# Turns docs/tutorial.md into a script that does what a reader would, but for the commands that wait for one.
/^```$/ {
    if (file != "")
        print "END_OF_FILE"
    if (file ~ /^coins\.c\./)
        print "cat coins.c.top coins.c.end >coins.c"
    is_copied = 0
    file = ""
}
is_copied { print }
/^```sh$/ { is_copied = 1 }
/^```(c|json) / {
    file = $2 != "coins.c" ? $2 : $3 == "end" ? "coins.c.end" : "coins.c.top"
    print "touch coins.c.end; cat " (file == "coins.c.top" ? ">>" : ">") file " <<'END_OF_FILE'"
    is_copied = 1
}
