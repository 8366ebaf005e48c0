ENTRY(_start)
KERNEL_BASE = 0xc0000000;

SECTIONS {
  /* Above the BIOS and the screen. */
  . = 1M;
  .boot : {
    KEEP(*(.multiboot))
    *(.boot)
  }

  /* The rest runs with paging on. */
  . += KERNEL_BASE;
  .text ALIGN(4K) : AT(ADDR(.text) - KERNEL_BASE) {
    *(.text .text.*)
  }
  .rodata : { *(.rodata .rodata.*) }
  .data ALIGN(4K) : { *(.data .data.*) }
  .bss : {
    bss_start = .;
    *(.bss .bss.*)
    bss_end = .;
  }
}
