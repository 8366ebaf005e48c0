SECTIONS {
  . = 0x10000;
  .text : {
    *(.vectors)
    *(.text)
  }
  text_end = .;
  .rodata : { *(.rodata) }

  . = ALIGN(0x1000);
  .data : { *(.data) }
  .bss : { *(.bss) }
  . += 0x100;
  stack_top = .;
}
