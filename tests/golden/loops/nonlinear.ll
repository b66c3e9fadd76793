; Stays scalar: a recurrence that is not linear.
;   u32 h = 1; for (i64 i = 0; i < n; i++) h = (h ^ a[i]) * 16777619; return h;
; golden: v3.plan

define i32 @nonlinear(ptr %a, i64 %n) {
entry:
  %cmp4 = icmp sgt i64 %n, 0
  br i1 %cmp4, label %for.body, label %for.cond.cleanup

for.cond.cleanup:
  %h.0.lcssa = phi i32 [ 1, %entry ], [ %mul, %for.body ]
  ret i32 %h.0.lcssa

for.body:
  %i.06 = phi i64 [ %inc, %for.body ], [ 0, %entry ]
  %h.05 = phi i32 [ %mul, %for.body ], [ 1, %entry ]
  %arrayidx = getelementptr inbounds nuw i8, ptr %a, i64 %i.06
  %0 = load i8, ptr %arrayidx, align 1
  %conv = zext i8 %0 to i32
  %xor = xor i32 %h.05, %conv
  %mul = mul i32 %xor, 16777619
  %inc = add nuw nsw i64 %i.06, 1
  %exitcond.not = icmp eq i64 %inc, %n
  br i1 %exitcond.not, label %for.cond.cleanup, label %for.body
}
