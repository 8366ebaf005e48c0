# Completes glasslink's arguments in fish: glasslink completion fish | source
function __glasslink_complete
    set -l words (commandline --current-process --tokenize --cut-at-cursor)
    set -l word (commandline --current-token --cut-at-cursor)
    set -l program (string replace --regex -- '^~/' "$HOME/" $words[1])
    type --query -- $program; and $program __complete $words[2..] "$word" 2>/dev/null
end

complete --command glasslink --erase
complete --command glasslink --condition '__glasslink_complete >/dev/null' --no-files --arguments '(__glasslink_complete)'
