ENTRY(main)
MEMORY {
  rom (rx) : ORIGIN = 0x8000, LENGTH = 256
  ram (!rx) : ORIGIN = 0x20000, LENGTH = 1K
}
SECTIONS {
  .text : {
    main.o(.text)
    *(.text)
    FILL(0xf4)
    . = 0x60;
    LONG(data_end - data_start)
    low = . & 0xff;
  }
  . = 0x9000;
  .data : {
    data_start = .;
    *(.data)
    data_end = .;
  } >ram AT>rom
  .stack (NOLOAD) : { . += 256; } >ram
  .nothing : { *(.txet) }
  INCLUDE checks.ld
  /DISCARD/ : { *(.comment) }
}
