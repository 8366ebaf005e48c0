SECTIONS {
  .boot : {
    *(.text)
    *(.rodata)
    /* Skip to the signature. */
    . = 510;
    /* The BIOS looks for this. */
    SHORT(0xaa55)
  }
}
