static void put(char c)
{
    /* The first serial port. A real one must be set up first; QEMU's need not be. */
    __asm__ volatile("outb %0, %1" : : "a"(c), "d"((short)0x3f8));
}

char greeting[] = "Hello from the kernel at 0x";

void kernel_main(void)
{
    unsigned long here = (unsigned long)kernel_main;

    for (char *c = greeting; *c; c++)
        put(*c);
    for (int shift = 28; shift >= 0; shift -= 4)
        put("0123456789abcdef"[here >> shift & 15]);
    put('\n');
}
