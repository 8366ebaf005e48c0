package machine_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"glasslink/internal/machine"
	"glasslink/internal/machine/machinetest"
	"glasslink/internal/machine/timeline"
)

const threadHeaders = headers + "#include <dlfcn.h>\n#include <fcntl.h>\n#include <pthread.h>\n#include <semaphore.h>\n#include <sys/mman.h>\n"

// This is the textbook's counter, which two threads add to with or without a semaphore.
const counting = threadHeaders + `
volatile long count;
sem_t mutex;
void *add(void *guarded) {
    for (int i = 0; i < 20000; i++) {
        if (guarded) sem_wait(&mutex);
        count++;
        if (guarded) sem_post(&mutex);
    }
}
int main(int argc, char **argv) {
    pthread_t a, b;
    sem_init(&mutex, 0, 1);
    pthread_create(&a, NULL, add, argv[1]), pthread_create(&b, NULL, add, argv[1]);
    pthread_join(a, NULL), pthread_join(b, NULL);
    printf("%ld", count);
}`

func TestADataRaceLosesUpdatesAsTheSeedDecides(t *testing.T) {
	dir := machinetest.Build(t, "-static", counting)
	count := func(seed uint64, args ...string) (n int) {
		var out strings.Builder
		config := machinetest.Config(t, dir)
		config.Stdout, config.Seed, config.Limits.SystemCalls = &out, seed, 2000 // waking a waiter does not count
		machinetest.Finish(machinetest.Start(t, config, append([]string{"./prog"}, args...)...))
		fmt.Sscan(out.String(), &n)
		return n
	}
	seen := map[int]bool{}
	for seed := range uint64(5) {
		racy := count(seed)
		if again, guarded := count(seed), count(seed, "guarded"); racy < 2 || racy >= 40000 || again != racy || guarded != 40000 {
			t.Errorf("seed %d: counted %d, then %d, and %d with the semaphore", seed, racy, again, guarded)
		}
		seen[racy] = true
	}
	if len(seen) < 4 {
		t.Errorf("five seeds gave only the counts %v", seen)
	}
}

// Two processes of two threads each race over a file, anonymous shared memory and their own.
const sharing = threadHeaders + `
volatile int *file, *anonymous, own;
pthread_mutex_t mutex;
int fd;
void *work(void *unused) {
    for (int i = 0, copy; i < 3000; i++) {
        file[i % 1025] += ++anonymous[i % 2000] + ++own;
        if (i % 100 == 0) {
            pthread_mutex_lock(&mutex);
            pread(fd, &copy, 4, 4096), pwrite(fd, &copy, 4, 0), usleep(1);
            own += file[1030]++; /* past the end of the file */
            pthread_mutex_unlock(&mutex);
        }
    }
}
int main(void) {
    pthread_t thread;
    ftruncate(fd = open("file", O_CREAT | O_RDWR, 0666), 4100);
    file = mmap(NULL, 8192, PROT_READ | PROT_WRITE, MAP_SHARED, fd, 0);
    anonymous = mmap(NULL, 8192, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    int child = fork();
    pthread_create(&thread, NULL, work, NULL), work(NULL), pthread_join(thread, NULL);
    wait(NULL);
    unsigned sum = 0;
    for (int i = 0; i < 2048; i++) sum = 31 * sum + file[i] + anonymous[i];
    return child && printf("%u %d", sum, own) < 0;
}`

// Taking snapshots, and cutting the run into slices, changes neither the run nor any snapshot.
func TestReplayWithThreadsAndSharedMemory(t *testing.T) {
	dir := machinetest.Build(t, "-m32 -static", sharing)
	finish := func(from *machine.Machine) string {
		var out strings.Builder
		m := from.Detach(&out)
		if got := machinetest.Finish(m); got.Status != 0 || out.Len() == 0 {
			t.Fatalf("printed %q, and ended as %+v", out.String(), got)
		}
		return out.String() + state(m)
	}
	m := machinetest.Start(t, machinetest.Config(t, dir), "./prog")
	want, random := finish(m), rand.New(rand.NewPCG(1, 1))
	var snapshots []*machine.Machine
	for m.Run(1<<random.IntN(17)) == machine.Running {
		snapshots = append(snapshots, m.Clone())
	}
	for i, snapshot := range snapshots {
		if got := finish(snapshot); got != want {
			t.Fatalf("snapshot %d of %d ends as %s, want %s", i, len(snapshots), got, want)
		}
		if i > 0 {
			replay := snapshots[i-1].Clone()
			replay.Run(snapshot.Retired() - replay.Retired())
			if state(replay) != state(snapshot) || replay.Current().TID != snapshot.Current().TID {
				t.Fatalf("snapshot %d is reached as %s, want %s", i, state(replay), state(snapshot))
			}
		}
	}
	if len(snapshots) < 30 {
		t.Errorf("only %d snapshots were taken", len(snapshots))
	}
}

func TestThreadsAndSharedMemoryMeetTheRestOfTheMachine(t *testing.T) {
	dir := machinetest.Build(t, "-static", threadHeaders+`
volatile int done;
void *spin(void *unused) { while (!done); }
int main(int argc, char **argv) {
    pthread_t thread;
    int fd = open(argv[1], O_CREAT | O_RDWR, 0666), both = PROT_READ | PROT_WRITE;
    ftruncate(fd, 4);
    strcpy(mmap(NULL, 4, both, MAP_SHARED, fd, 0), "kept");
    for (char *vast = mmap(NULL, 1 << 30, both, MAP_SHARED | MAP_ANONYMOUS, -1, 0);; vast += 1 << 20) switch (argv[1][0]) {
    case 't': pthread_create(&thread, NULL, (void *)pause, NULL); break;
    case 'c': if (fork() == 0) _exit(!memset(vast, 1, 1 << 20)); wait(NULL); break;
    case 'u': munmap(memset(mmap(NULL, 1 << 20, both, MAP_SHARED | MAP_ANONYMOUS, -1, 0), 1, 1 << 20), 1 << 20); if (++done == 20) return 0; break;
    case 'i': pthread_create(&thread, NULL, spin, NULL); done = getchar(); return pthread_join(thread, NULL);
    }
}`)
	for arg, want := range map[string]machine.Limit{"threads": machine.ThreadLimit, "children": machine.MemoryLimit, "unmapped": 0, "input": 0} {
		config := machinetest.Config(t, dir)
		config.Limits = machine.Limits{Instructions: 40e6, Memory: 8 << 20, Threads: 20}
		got := machinetest.Finish(machinetest.Start(t, config, "./prog", arg))
		if file, _ := config.FS.ReadFile(dir + "/" + arg); got.Limit != want || want == 0 && got.Status != 0 || string(file) != "kept" {
			t.Errorf("%s: %+v with %q in the file, want limit %d", arg, got, file, want)
		}
	}
}

// The threads leave a barrier together, so that their calls overlap.
func TestTheTimelineKeepsThreadsApart(t *testing.T) {
	dir := machinetest.Build(t, "-pie -Wl,-z,lazy", threadHeaders+`
pthread_barrier_t barrier;
void *load(void *name) { pthread_barrier_wait(&barrier); return dlopen(name, RTLD_NOW); }
int main(void) {
    pthread_t threads[3];
    char *names[] = {"libm.so.6", "absent.so", "libdl.so.2"};
    pthread_barrier_init(&barrier, NULL, 3);
    for (int i = 0; i < 3; i++) pthread_create(&threads[i], NULL, load, names[i]);
    for (int i = 0; i < 3; i++) pthread_join(threads[i], NULL);
}`)
	config := machinetest.Config(t, dir)
	for seed := range uint64(8) {
		config.Seed = seed
		recorder := timeline.NewRecorder(machinetest.Start(t, config, "./prog"))
		recorder.Run(1 << 30)
		opened, firstCalls := map[string]bool{}, 0
		for _, e := range recorder.Events {
			if e.Kind == timeline.Request && e.Returned {
				opened[e.Argument] = e.Result.Addr != 0
			}
			if e.Kind == timeline.FirstCall && e.Bindings[0].Symbol == "dlopen" && e.Caller.Symbol == "load" {
				firstCalls++
			}
		}
		if got := fmt.Sprint(opened); got != "map[absent.so:false libdl.so.2:true libm.so.6:true]" || firstCalls != 1 {
			t.Errorf("seed %d: the requests gave %s, and dlopen was first called %d times", seed, got, firstCalls)
		}
	}
}
