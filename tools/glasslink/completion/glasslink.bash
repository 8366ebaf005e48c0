# Completes glasslink's arguments in bash: eval "$(glasslink completion bash)"
_glasslink() {
	# COMP_WORDS is cut at each "=", so the line is split again. The dot keeps an empty last word.
	local words found candidate
	read -a words <<<"${COMP_LINE:0:COMP_POINT}."
	local last=$((${#words[@]} - 1))
	local word=${words[last]%.}
	words[last]=$word

	COMPREPLY=()
	found=$("${1/#\~\//$HOME/}" __complete "${words[@]:1}" 2>/dev/null) || return 0
	compopt +o default 2>/dev/null # the bash of macOS has no compopt
	while IFS=$'\t' read -r candidate _; do
		# Bash replaces only $2, the part of the word after any "=".
		[[ $candidate ]] && COMPREPLY+=("${candidate#"${word%"$2"}"}")
	done <<<"$found"
	[[ ${COMPREPLY[0]-} == *= ]] && compopt -o nospace 2>/dev/null
	return 0
}
complete -o default -F _glasslink glasslink
