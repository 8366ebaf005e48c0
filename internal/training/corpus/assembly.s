# Assembly as people write it, which uses more of as than gcc's does.
        .equ    EXIT, 60
        .macro  leave_with status
        movl    $EXIT, %eax
        movl    $\status, %edi
        .endm
        .section .rodata
text:   .ascii  "hello\n"
        .set    length, . - text
        .data
        .balign 8
values: .long   1, 2, text, 0x10 << 2
        .word   0xaa55
        .fill   4, 1, 0x90
        .comm   shared, 16, 8
        .bss
space:  .skip   64
        .text
        .globl  _start
        .weak   hook
_start: movl    $length, %edx
1:      decl    %edx
        jnz     1b
        call    hook
        leave_with 0
        int     $0x80
        .code16
        movw    $0x7c00, %sp
        .org    100
