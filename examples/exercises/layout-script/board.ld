MEMORY {
  rom (rx) : ORIGIN = 0x8000, LENGTH = 4K
  ram (rw) : ORIGIN = 0x40000, LENGTH = 1K
}

SECTIONS {
  .vectors : { *(.vectors) } >rom
  .text : { *(.text) } >rom
  .rodata : { *(.rodata) . = ALIGN(4); } >rom
  .data : { *(.data) } >ram AT>rom
  .bss : { *(.bss) } >ram

  data_size = SIZEOF(.data);
  image_end = LOADADDR(.data) + data_size;
  stack_top = ORIGIN(ram) + LENGTH(ram);
}
