package textfile

import "testing"

func TestOnlyWhatIsNotUTF8IsConverted(t *testing.T) {
	for saved, want := range map[string]string{
		"\xc1\xb4\xbd\xd3": "GBK 链接", "\xff\xfea\x00\xfe\x94": "UTF-16 a链", "\xfe\xff\x00a": "UTF-16 a", "链接": " ", "caf\xe9\n": " ",
	} {
		if got, encoding := ToUTF8([]byte(saved)); encoding+" "+string(got) != want || !IsText([]byte(saved)) {
			t.Errorf("%q is taken for %s %q, want %s", saved, encoding, got, want)
		}
	}
}

func TestMachineCodeWithNoZeroByteIsNotText(t *testing.T) {
	if IsText([]byte("\xb8\x41\x0e\xcd\x10\xeb\xfe")) {
		t.Error("mov $0xe41,%ax; int $0x10; jmp . is taken for text")
	}
}
