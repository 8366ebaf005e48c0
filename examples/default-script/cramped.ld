ENTRY(_start)

SECTIONS {
  .=0x500000;
  .text : { *(.text) }

  . = ALIGN(0x1000);
  .data : { *(.data) }
  .bss : { *(.bss) }
  last = .;
}
