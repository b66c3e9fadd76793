	.intel_syntax noprefix

	.text
	.p2align 6
	.globl scan
	.type scan, STT_FUNC
scan:
	.cfi_startproc
	test rdx, rdx
	jle .L0_271
	vpxor xmm0, xmm0, xmm0
	xor eax, eax
	cmp rdx, 16
	jb .L0_157
	vpxor xmm1, xmm1, xmm1
	vpbroadcastd zmm2, dword ptr [rip + .L0_pool+0]
	lea rcx, [rdx - 16]
	xor eax, eax
	vpxor xmm0, xmm0, xmm0
	.p2align 6
.L0_64:
	vmovdqu32 zmm3, zmmword ptr [rsi + rax*4]
	valignd zmm4, zmm3, zmm1, 15  # zmm4 = zmm1[15],zmm3[0,1,2,3,4,5,6,7,8,9,10,11,12,13,14]
	vpaddd zmm3, zmm3, zmm4
	valignd zmm4, zmm3, zmm1, 14  # zmm4 = zmm1[14,15],zmm3[0,1,2,3,4,5,6,7,8,9,10,11,12,13]
	vpaddd zmm3, zmm3, zmm4
	valignd zmm4, zmm3, zmm1, 12  # zmm4 = zmm1[12,13,14,15],zmm3[0,1,2,3,4,5,6,7,8,9,10,11]
	vpaddd zmm3, zmm3, zmm4
	vinserti64x4 zmm4, zmm1, ymm3, 1
	vpaddd zmm3, zmm3, zmm4
	vpaddd zmm4, zmm0, zmm3
	vpermd zmm3, zmm2, zmm3
	vpaddd zmm0, zmm0, zmm3
	vmovdqu32 zmmword ptr [rdi + rax*4], zmm4
	add rax, 16
	cmp rax, rcx
	jbe .L0_64
.L0_157:
	cmp rax, rdx
	je .L0_271
	sub rdx, rax
	mov ecx, 65535
	bzhi ecx, ecx, edx
	kmovd k1, ecx
	vmovdqu32 zmm1{k1}{z}, zmmword ptr [rsi + rax*4]
	vpbroadcastd zmm2, dword ptr [rip + .L0_pool+0]
	vpermd zmm0, zmm2, zmm0
	vpxor xmm2, xmm2, xmm2
	valignd zmm3, zmm1, zmm2, 15  # zmm3 = zmm2[15],zmm1[0,1,2,3,4,5,6,7,8,9,10,11,12,13,14]
	vpaddd zmm1, zmm1, zmm3
	valignd zmm3, zmm1, zmm2, 14  # zmm3 = zmm2[14,15],zmm1[0,1,2,3,4,5,6,7,8,9,10,11,12,13]
	vpaddd zmm1, zmm1, zmm3
	valignd zmm3, zmm1, zmm2, 12  # zmm3 = zmm2[12,13,14,15],zmm1[0,1,2,3,4,5,6,7,8,9,10,11]
	vpaddd zmm1, zmm1, zmm3
	vinserti64x4 zmm2, zmm2, ymm1, 1
	vpaddd zmm1, zmm1, zmm2
	vpaddd zmm0, zmm0, zmm1
	vmovdqu32 zmmword ptr [rdi + rax*4]{k1}, zmm0
.L0_271:
	vzeroupper
	ret
	.cfi_endproc
	.size scan, . - scan
	.section .rodata
	.p2align 6
.L0_pool:
	.byte 15,0,0,0

	.section .note.GNU-stack,"",@progbits
