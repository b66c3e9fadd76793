; An outer loop in lanes, whose inner loop has a plan of its own for when the rows are few.
;   for (i64 k = 0; k < rows; k++) { i32 t = 0; for (i64 i = 0; i < n; i++) t += a[i + k] * b[i]; out[k] = t; }
; golden: v3.plan

define void @few_rows(ptr noalias %out, ptr noalias %a, ptr noalias %b, i64 %rows, i64 %n) {
entry:
  %cmp21 = icmp sgt i64 %rows, 0
  br i1 %cmp21, label %for.cond1.preheader.lr.ph, label %for.cond.cleanup

for.cond1.preheader.lr.ph:
  %cmp218 = icmp sgt i64 %n, 0
  br label %for.cond1.preheader

for.cond1.preheader:
  %k.022 = phi i64 [ 0, %for.cond1.preheader.lr.ph ], [ %inc9, %for.cond.cleanup3 ]
  %invariant.gep = getelementptr inbounds nuw i32, ptr %a, i64 %k.022
  br i1 %cmp218, label %for.body4, label %for.cond.cleanup3

for.cond.cleanup:
  ret void

for.cond.cleanup3:
  %t.0.lcssa = phi i32 [ 0, %for.cond1.preheader ], [ %add6, %for.body4 ]
  %arrayidx7 = getelementptr inbounds nuw i32, ptr %out, i64 %k.022
  store i32 %t.0.lcssa, ptr %arrayidx7, align 4
  %inc9 = add nuw nsw i64 %k.022, 1
  %exitcond23.not = icmp eq i64 %inc9, %rows
  br i1 %exitcond23.not, label %for.cond.cleanup, label %for.cond1.preheader

for.body4:
  %i.020 = phi i64 [ %inc, %for.body4 ], [ 0, %for.cond1.preheader ]
  %t.019 = phi i32 [ %add6, %for.body4 ], [ 0, %for.cond1.preheader ]
  %gep = getelementptr inbounds nuw i32, ptr %invariant.gep, i64 %i.020
  %0 = load i32, ptr %gep, align 4
  %arrayidx5 = getelementptr inbounds nuw i32, ptr %b, i64 %i.020
  %1 = load i32, ptr %arrayidx5, align 4
  %mul = mul nsw i32 %1, %0
  %add6 = add nsw i32 %mul, %t.019
  %inc = add nuw nsw i64 %i.020, 1
  %exitcond.not = icmp eq i64 %inc, %n
  br i1 %exitcond.not, label %for.cond.cleanup3, label %for.body4
}
