SECTIONS {
  . = 0x8000;
  .text : { *(.text) }
  end_of_code = .;
  .data 0x20000 : AT(ALIGN(end_of_code, 4)) { *(.data) }
  /DISCARD/ : { *(.eh_frame) }
}
