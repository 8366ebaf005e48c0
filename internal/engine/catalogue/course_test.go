package catalogue

import (
	"reflect"
	"testing"

	"glasslink/examples"
	"glasslink/internal/engine/store"
)

func TestAFetchedItemIsTheEmbeddedOne(t *testing.T) {
	files, err := SiteFiles()
	if err != nil {
		t.Fatal(err)
	}
	whole, listed := New(store.New(nil), WholeCourse()), New(store.New(nil), ListedCourse(files[0].Data))
	for i, l := range listed.course.listings {
		want, _ := whole.Find(l.ID)
		got, _ := listed.Find(l.ID)
		if opens := l.ID == examples.First || l.ID == examples.FirstWithoutPack; opens != (got.Lacks == nil) {
			t.Errorf("%s: the page opens on it: %v; it lacks %v", l.ID, opens, got.Lacks)
		}
		if zipped := files[i+1]; got.Lacks != nil {
			if err := listed.Deliver(zipped.Name, zipped.Data); err != nil || zipped.Name != l.Address() || int64(len(zipped.Data)) != l.Size {
				t.Fatalf("%s, of %d bytes, is listed as %+v: %v", zipped.Name, len(zipped.Data), l, err)
			}
			got, _ = listed.Find(l.ID)
		}
		if !reflect.DeepEqual(got.Example, want.Example) || got.Title != l.Title || got.Lacks != nil || (got.Exercise == nil) != (want.Exercise == nil) {
			t.Errorf("%s is listed as %v, and opens as %v", l.ID, l.Title, got.Title)
		}
	}
}
