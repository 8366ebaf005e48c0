ENTRY(_start)
KERNEL_BASE = 0xc0000000;

SECTIONS {
  . = 1M;                     /* below this are the BIOS and the screen */
  .boot : {
    KEEP(*(.multiboot))
    *(.boot)
  }

  . += KERNEL_BASE;           /* the rest runs with paging on */
  .text ALIGN(4K) : AT(ADDR(.text) - KERNEL_BASE) { *(.text .text.*) }
  .rodata : { *(.rodata .rodata.*) }
  .data ALIGN(4K) : AT(ADDR(.data) - KERNEL_BASE) { *(.data .data.*) }
  .bss : {
    bss_start = .;
    *(.bss .bss.*)
    bss_end = .;
  }
}
