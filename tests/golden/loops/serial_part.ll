; A serial part beside other work.
;   u32 s = 1; for (i64 i = 0; i < n; i++) { out[i] = __builtin_sqrtf(a[i]); s = s >> 1 ^ i; } return s;
; golden: v3.plan

define i32 @serial_part(ptr noalias %out, ptr noalias %a, i64 %n) {
entry:
  %cmp8 = icmp sgt i64 %n, 0
  br i1 %cmp8, label %for.body, label %for.cond.cleanup

for.cond.cleanup:
  %s.0.lcssa = phi i32 [ 1, %entry ], [ %conv2, %for.body ]
  ret i32 %s.0.lcssa

for.body:
  %i.010 = phi i64 [ %inc, %for.body ], [ 0, %entry ]
  %s.09 = phi i32 [ %conv2, %for.body ], [ 1, %entry ]
  %arrayidx = getelementptr inbounds nuw float, ptr %a, i64 %i.010
  %0 = load float, ptr %arrayidx, align 4
  %1 = call float @llvm.sqrt.f32(float %0)
  %arrayidx1 = getelementptr inbounds nuw float, ptr %out, i64 %i.010
  store float %1, ptr %arrayidx1, align 4
  %shr = lshr i32 %s.09, 1
  %2 = trunc i64 %i.010 to i32
  %conv2 = xor i32 %shr, %2
  %inc = add nuw nsw i64 %i.010, 1
  %exitcond.not = icmp eq i64 %inc, %n
  br i1 %exitcond.not, label %for.cond.cleanup, label %for.body
}
