	.intel_syntax noprefix

	.text
	.p2align 6
	.globl count_down
	.type count_down, STT_FUNC
count_down:
	.cfi_startproc
	test rdx, rdx
	jle .L0_230
	lea rax, [rsi + rdx*4]
	xor ecx, ecx
	cmp rdx, 32
	jb .L0_110
	vmovups zmm0, zmmword ptr [rip + .L0_pool+0]
	lea rsi, [rdx - 32]
	xor ecx, ecx
	.p2align 6
.L0_64:
	mov r8, rcx
	neg r8
	vpermd zmm1, zmm0, zmmword ptr [rax + r8*4 - 64]
	vmovdqu32 zmmword ptr [rdi + rcx*4], zmm1
	vpermd zmm1, zmm0, zmmword ptr [rax + r8*4 - 128]
	vmovdqu32 zmmword ptr [rdi + rcx*4 + 64], zmm1
	add rcx, 32
	cmp rcx, rsi
	jbe .L0_64
.L0_110:
	cmp rcx, rdx
	je .L0_230
	mov esi, 16
	mov r8d, 65535
	vmovups xmm0, xmmword ptr [rip + .L0_pool+64]
	vmovups zmm1, zmmword ptr [rip + .L0_pool+0]
.L0_144:
	mov r9, rdx
	sub r9, rcx
	cmp r9, 16
	mov r10, rsi
	cmovb r10, r9
	bzhi r9d, r8d, r9d
	kmovd k1, r9d
	vpmovm2b xmm2, k1
	vpshufb xmm2, xmm2, xmm0
	vpmovb2m k2, xmm2
	neg r10
	mov r9, rcx
	neg r9
	lea r9, [rax + r9*4]
	vpexpandd zmm2{k2}{z}, zmmword ptr [r9 + r10*4]
	vpermd zmm2, zmm1, zmm2
	vmovdqu32 zmmword ptr [rdi + rcx*4]{k1}, zmm2
	add rcx, 16
	cmp rcx, rdx
	jb .L0_144
.L0_230:
	vzeroupper
	ret
	.cfi_endproc
	.size count_down, . - count_down
	.section .rodata
	.p2align 6
.L0_pool:
	.byte 15,0,0,0,14,0,0,0,13,0,0,0,12,0,0,0
	.byte 11,0,0,0,10,0,0,0,9,0,0,0,8,0,0,0
	.byte 7,0,0,0,6,0,0,0,5,0,0,0,4,0,0,0
	.byte 3,0,0,0,2,0,0,0,1,0,0,0,0,0,0,0
	.byte 15,14,13,12,11,10,9,8,7,6,5,4,3,2,1,0

	.section .note.GNU-stack,"",@progbits
