; A call under a condition.
;   for (i64 i = 0; i < n; i++) { i32 x = __builtin_sqrtf(a[i]) / (a[i] + 3); out[i] = x > 9 ? g(x) : x; }
; golden: v3.plan

define void @guarded_call(ptr noalias %out, ptr noalias %a, i64 %n) {
entry:
  %cmp12 = icmp sgt i64 %n, 0
  br i1 %cmp12, label %for.body, label %for.cond.cleanup

for.cond.cleanup:
  ret void

for.body:
  %i.013 = phi i64 [ %inc, %cond.end ], [ 0, %entry ]
  %arrayidx = getelementptr inbounds nuw float, ptr %a, i64 %i.013
  %0 = load float, ptr %arrayidx, align 4
  %1 = call float @llvm.sqrt.f32(float %0)
  %add = fadd float %0, 3.000000e+00
  %div = fdiv float %1, %add
  %conv = fptosi float %div to i32
  %cmp2 = icmp sgt i32 %conv, 9
  br i1 %cmp2, label %cond.true, label %cond.end

cond.true:
  %call = call i32 @g(i32 %conv)
  br label %cond.end

cond.end:
  %cond = phi i32 [ %call, %cond.true ], [ %conv, %for.body ]
  %arrayidx4 = getelementptr inbounds nuw i32, ptr %out, i64 %i.013
  store i32 %cond, ptr %arrayidx4, align 4
  %inc = add nuw nsw i64 %i.013, 1
  %exitcond.not = icmp eq i64 %inc, %n
  br i1 %exitcond.not, label %for.cond.cleanup, label %for.body
}

declare i32 @g(i32) nounwind willreturn memory(none)
