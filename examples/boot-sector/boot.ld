SECTIONS {
  . = 0x7c00;                 /* where the BIOS puts the sector */
  .boot : {
    *(.text)
    *(.rodata)
    . = 510;                  /* counted from the start of .boot */
    SHORT(0xaa55)             /* the BIOS boots no sector without it */
  }
}
