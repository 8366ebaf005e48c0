SECTIONS {
  /* Where the BIOS puts the sector. */
  . = 0x7c00;
  .boot : {
    *(.text)
    *(.rodata)
    /* Skip to the signature. */
    . = 510;
    /* The BIOS looks for this. */
    SHORT(0xaa55)
  }
}
