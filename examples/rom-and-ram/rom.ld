ENTRY(_start)

MEMORY {
  rom (rx) : ORIGIN = 0x08000000, LENGTH = 1K
  ram (rw) : ORIGIN = 0x20000000, LENGTH = 4K
}

SECTIONS {
  .text : {
    /* The board starts here. */
    *(.start)
    *(.text .text.*)
  } >rom
  .rodata : { *(.rodata .rodata.*) } >rom

  /* Variables with initial values. */
  .data : {
    data_start = .;
    *(.data .data.*)
    data_end = .;
  } >ram AT>rom
  data_load = LOADADDR(.data);

  .bss : {
    bss_start = .;
    *(.bss .bss.*)
    bss_end = .;
  } >ram
}
