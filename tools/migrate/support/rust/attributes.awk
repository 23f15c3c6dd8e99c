# Gives PTX the attributes that Rust cannot spell, from the marks of managed! and launch_bounds!.
{ bare = $0; gsub(/r#/, "", bare); split(bare, words, /[ \t(\[;]+/) }

/^\/\/ managed: / { managed[words[3]] = 1 }
/^\/\/ launch bounds: / { bounds[words[4]] = words[5] }

# .visible .global .align 4 .b8 name[4];
/^\.visible \.global / && words[6] in managed { sub(/\.global/, ".global .attribute(.managed)") }

/^\.visible \.entry / { threads = bounds[words[3]] }
/^[{]/ && threads { print ".maxntid " threads; threads = 0 }

{ print }
