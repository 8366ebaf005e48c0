SECTIONS {
  .boot : {
    *(.text)
    *(.rodata)
    /* From the start of .boot. */
    . = 510;
    /* The BIOS looks for this. */
    SHORT(0xaa55)
  }
}
