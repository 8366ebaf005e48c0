ENTRY(main)
SECTIONS {
  OVERLAY 0x200000 : AT(0x100000) {
    .one { main.o(.text) }
    .two { sum.o(.text) }
  }
  .data (NOLOAD) : { *(.data) }
  /DISCARD/ : { *(.eh_frame) }
}
