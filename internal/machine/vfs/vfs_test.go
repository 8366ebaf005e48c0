package vfs

import "testing"

func TestWritesLeaveEarlierReadsAndClonesAlone(t *testing.T) {
	files := New("/home")
	node, _ := files.ForWriting("/home/f", 0o644)
	files.WriteAt(node, []byte("one"), 0)
	read := node.Bytes()
	files.WriteAt(node, []byte("two"), 0)
	clone := files.Clone()
	files.WriteAt(node, []byte("!"), 4)
	cloned, _ := clone.ReadFile("/home/f")
	if string(read) != "one" || string(cloned) != "two" || string(node.Bytes()) != "two\x00!" {
		t.Errorf("got %q, %q and %q", read, cloned, node.Bytes())
	}
}

func TestCapacityIsGivenBack(t *testing.T) {
	files, half := New("/home"), make([]byte, Capacity/2)
	if first, second := files.WriteFile("/home/a", half, 0o644), files.WriteFile("/home/b", half, 0o644); first != nil || second != ENOSPC {
		t.Errorf("two halves and their names give %v and %v", first, second)
	}
	if err := files.WriteAt(files.at("/home/b"), []byte{1}, 1<<62); err != ENOSPC {
		t.Errorf("a write far out gives %v", err)
	}
	files.Remove("/home/a")
	if err := files.WriteFile("/home/b", half, 0o644); err != nil {
		t.Errorf("after a removal: %v", err)
	}
}
