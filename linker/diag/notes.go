package diag

// notes are the causes and fixes that follow a headline.
var notes = map[Code]wording{}
