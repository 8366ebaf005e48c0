// Runs instances of instructions on the real processor, for native_test.go.
//
// Standard input holds the first contents of the data pages, then one instance
// after another; standard output gets an outcome for each. Registers go in and
// come out through a signal handler's context. The code page is full of int3,
// so wherever an instance goes next, it comes back here.
#define _GNU_SOURCE
#include <asm/prctl.h>
#include <signal.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

enum { ZONE = 0x70000000, ZONE_SIZE = 0x200000, CODE = 0x70080000, DATA = 0x70100000 };
enum { PAGE = 4096, DATA_SIZE = 2 * PAGE, START = CODE + PAGE / 2, GS_BASE = 0x1230 };

struct state {
    uint64_t regs[16], flags, pc;
    uint8_t floats[512];
};
static struct { struct state state; uint8_t code[32], operand[32]; uint64_t operand_at; } instance;
static struct { struct state state; uint8_t data[DATA_SIZE]; uint64_t signal, address; } outcome;
static uint8_t first_data[DATA_SIZE];

__attribute__((aligned(16))) uint8_t floats[512];
void *start = (void *)START;
extern char enter[], leave[];
__asm__("enter: fxrstor floats; jmp *start; leave: fxsave floats; fninit; int3");

#ifdef __x86_64__
static const int order[] = {REG_RAX, REG_RCX, REG_RDX, REG_RBX, REG_RSP, REG_RBP, REG_RSI, REG_RDI,
                            REG_R8,  REG_R9,  REG_R10, REG_R11, REG_R12, REG_R13, REG_R14, REG_R15};
#define REG_PC REG_RIP
#else
static const int order[] = {REG_EAX, REG_ECX, REG_EDX, REG_EBX, REG_ESP, REG_EBP, REG_ESI, REG_EDI};
#define REG_PC REG_EIP
#endif
enum { REGS = sizeof order / sizeof *order };

static void begin(greg_t *regs) {
    if (fread(&instance, sizeof instance, 1, stdin) != 1) exit(0);
    memcpy((void *)DATA, first_data, DATA_SIZE);
    memcpy((void *)(uintptr_t)instance.operand_at, instance.operand, sizeof instance.operand);
    mprotect((void *)CODE, PAGE, PROT_READ | PROT_WRITE);
    memcpy(start, instance.code, sizeof instance.code);
    mprotect((void *)CODE, PAGE, PROT_READ | PROT_EXEC);
    memcpy(floats, instance.state.floats, sizeof floats);
    for (int i = 0; i < REGS; i++) regs[order[i]] = instance.state.regs[i];
    regs[REG_EFL] = instance.state.flags;
    regs[REG_PC] = (greg_t)enter;
}

static void on_signal(int signal, siginfo_t *info, void *context) {
    static enum { FIRST, RUNNING, SAVING } phase;
    greg_t *regs = ((ucontext_t *)context)->uc_mcontext.gregs;
    if (phase == RUNNING) {
        for (int i = 0; i < REGS; i++) outcome.state.regs[i] = (uintptr_t)regs[order[i]];
        outcome.state.flags = regs[REG_EFL];
        outcome.state.pc = (uintptr_t)regs[REG_PC];
        outcome.signal = signal;
        outcome.address = (uintptr_t)info->si_addr;
        regs[REG_EFL] = 0;
        regs[REG_PC] = (greg_t)leave;
        phase = SAVING;
        return;
    }
    if (phase == SAVING) {
        memcpy(outcome.state.floats, floats, sizeof floats);
        memcpy(outcome.data, (void *)DATA, DATA_SIZE);
        fwrite(&outcome, sizeof outcome, 1, stdout);
    }
    begin(regs);
    phase = RUNNING;
}

int main(void) {
    static char stack[1 << 17];
    if (mmap((void *)ZONE, ZONE_SIZE, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED, -1, 0) == MAP_FAILED) return 1;
    mprotect((void *)DATA, DATA_SIZE, PROT_READ | PROT_WRITE);
    mprotect((void *)CODE, PAGE, PROT_READ | PROT_WRITE);
    memset((void *)CODE, 0xcc, PAGE);
    if (fread(first_data, DATA_SIZE, 1, stdin) != 1) return 1;
#ifdef __x86_64__
    syscall(SYS_arch_prctl, ARCH_SET_GS, GS_BASE);
#endif
    sigaltstack(&(stack_t){.ss_sp = stack, .ss_size = sizeof stack}, NULL);
    const int signals[] = {SIGTRAP, SIGSEGV, SIGBUS, SIGILL, SIGFPE};
    for (int i = 0; i < 5; i++)
        sigaction(signals[i], &(struct sigaction){.sa_sigaction = on_signal, .sa_flags = SA_SIGINFO | SA_ONSTACK}, NULL);
    __asm__("int3");
}
