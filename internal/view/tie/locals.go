package tie

// This file finds what a function declares for itself, which hides any global of the same name.

// storage is where a name in a function's body is kept.
type storage uint8

const (
	outside   storage = iota // it is declared outside the function, or as extern
	automatic                // a parameter or an ordinary local variable, which has no symbol
	inner                    // a static local variable
	unstored                 // a local type or one of its members
	unsure                   // an #if decides whether the function declares it
)

// tagWords are those that a type's tag follows.
const tagWords = "struct union enum class"

// keywords are those that can stand where a declaration has its name.
const keywords = "char short int long signed unsigned float double const volatile constexpr"

// storageOf says what the word at i is, in the body of f, and gives the token that declares it there.
func (t *text) storageOf(f *declaration, i int) (kept storage, at int) {
	body := t.partner(f.Last, -1)
	for j := i; j > f.at && !t.isAny(i, keywords); j-- {
		if t.word(j) == "}" {
			j = t.partner(j, -1) // what a finished block declared is out of scope
		}
		if t.word(j) != t.word(i) || t.isDisabled(j) || t.isAny(j-1, tagWords) { // a tag hides no variable
			continue
		}
		if j < body && t.isAny(j+1, ", ) [ =") && (t.isWord(j-1) || t.isAny(j-1, "* & >")) {
			return automatic, j
		}
		if start, isDeclared := t.statementDeclaring(j); isDeclared && j > body && t.reaches(start, i) {
			if condition := t.tokens[j].Condition; condition != t.tokens[i].Condition && condition != t.tokens[f.at].Condition && t.storageIn(start, j) == automatic {
				return unsure, j
			}
			return t.storageIn(start, j), j
		}
	}
	return outside, -1
}

// storageIn reads the keywords of a declaration that begins at start, and names a variable at i.
func (t *text) storageIn(start, i int) storage {
	for j := start; j < i; j++ {
		if t.isAny(j, "static thread_local") {
			return inner
		} else if t.word(j) == "extern" {
			return outside
		} else if t.word(j) == "typedef" {
			return unstored
		}
	}
	if t.isInType(start) {
		return unstored
	}
	if t.word(i+1) == "(" && t.isAny(i+2, ") void int char long unsigned const double float struct") { // a prototype
		return outside
	}
	return automatic
}

// isInType tells whether the nearest braces around a token are a type's.
func (t *text) isInType(i int) bool {
	for ; i > 0 && t.word(i) != "{"; i-- {
		if t.word(i) == "}" {
			i = t.partner(i, -1)
		}
	}
	return t.opensType(i)
}

// opensType tells whether the token at i is the brace that begins a type's members.
func (t *text) opensType(i int) bool {
	return t.word(i) == "{" && (t.isAny(i-1, tagWords) || t.isWord(i-1) && t.isAny(i-2, tagWords))
}

// reaches tells whether what a statement declares is still in scope at i. In a for, it ends with the loop.
func (t *text) reaches(start, i int) bool {
	if t.word(start-1) != "(" {
		return true
	}
	end := t.partner(start-1, 1) + 1
	for ; end < i && t.word(end) != ";"; end++ {
		if t.word(end) == "{" {
			return i <= t.partner(end, 1)
		} else if t.word(end) == "(" {
			end = t.partner(end, 1)
		}
	}
	return i <= end
}

// statementDeclaring tells whether the word at i is being declared, and gives the start of its statement.
func (t *text) statementDeclaring(i int) (start int, isDeclared bool) {
	if !t.isAny(i+1, "= ; , [ ( ) { :") {
		return 0, false
	}
	if t.word(i-1) == "*" && t.word(i-2) == "(" && t.word(i+1) == ")" && t.isAny(i+2, "( [") { // int (*f)(void)
		i -= 2
	}
	for start = i; start > 0 && !t.isAny(start-1, "; { ( ["); start-- {
		if t.word(start-1) == "}" && t.word(start) != "," && !t.opensType(t.partner(start-1, -1)) {
			break
		} else if t.isAny(start-1, ") ] }") {
			start = t.partner(start-1, -1) + 1
		}
	}
	if t.word(start-1) == "[" || t.word(start-1) == "(" && !t.isAny(start-2, "for catch") {
		return start, false
	}
	before := i - 1
	for t.isAny(before, "* &") {
		before--
	}
	if t.word(before) != "," {
		return start, t.isType(start, i)
	}
	for first := start + 1; first < before; first++ { // int a = 1, b;
		if t.isWord(first) && t.isType(start, first) {
			return start, true
		}
	}
	return start, false
}

// isType tells whether the tokens from start up to end can only be a type.
func (t *text) isType(start, end int) bool {
	if start >= end || !t.isWord(start) || t.word(end-1) == "::" ||
		t.isAny(start, "return else do case goto sizeof new delete throw using co_return") {
		return false
	}
	depth := 0
	for i := start; i < end && depth >= 0; i++ {
		if t.opensType(i) {
			i = t.partner(i, 1)
		} else if t.word(i) == "<" {
			depth++
		} else if t.word(i) == ">" {
			depth--
		} else if depth == 0 && !t.isWord(i) && !t.isAny(i, "* & ::") {
			return false
		}
	}
	return depth == 0
}
