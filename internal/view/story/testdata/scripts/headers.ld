ENTRY(main)
PHDRS { code PT_LOAD; }
SECTIONS {
  . = 0x100001;
  .text : SUBALIGN(64) { *(.text) } :code
  .eh_frame 0x100800 : { *(.eh_frame) }
  .data : { *(.data) } :NONE
}
