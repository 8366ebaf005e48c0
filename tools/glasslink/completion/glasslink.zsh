#compdef glasslink
# Completes glasslink's arguments in zsh, after compinit: eval "$(glasslink completion zsh)"
_glasslink() {
	local found program=${(Q)words[1]}
	if ! found=$("${program/#\~\//$HOME/}" __complete "${(@Q)words[2,CURRENT-1]}" "${(Q)PREFIX}" 2>/dev/null); then
		compset -P 1 '-*='
		_files
		return
	fi
	local -a candidates=(${(f)found})
	local -a whole=("${(@)${(@)candidates:#*=}/$'\t'/:}") unfinished=(${(M)candidates:#*=})
	_describe glasslink whole -- unfinished -S ''
}

# As a file named _glasslink in $fpath, this script is itself called to complete.
if [[ ${funcstack[1]-} == _glasslink ]]; then
	_glasslink
else
	compdef _glasslink glasslink
fi
