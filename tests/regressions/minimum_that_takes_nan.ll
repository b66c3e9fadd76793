; A test that a NaN passes lets the minimum start over.
;
;   f32 f(const f32 *in, i64 n) {
;       f32 low = 9;
;       for (i64 i = 0; i < n; i++) low = low <= in[i] ? low : in[i];
;       return low;
;   }
;
; call: f32[n] n
; call: f32[2n] 2n
define float @f(ptr %in, i64 %n) {
entry:
  %cmp9 = icmp sgt i64 %n, 0
  br i1 %cmp9, label %for.body, label %for.cond.cleanup
for.cond.cleanup:
  %low.0.lcssa = phi float [ 9.000000e+00, %entry ], [ %.low.0, %for.body ]
  ret float %low.0.lcssa
for.body:
  %i.011 = phi i64 [ %inc, %for.body ], [ 0, %entry ]
  %low.010 = phi float [ %.low.0, %for.body ], [ 9.000000e+00, %entry ]
  %arrayidx = getelementptr inbounds nuw float, ptr %in, i64 %i.011
  %0 = load float, ptr %arrayidx
  %cmp1.inv = fcmp ole float %low.010, %0
  %.low.0 = select i1 %cmp1.inv, float %low.010, float %0
  %inc = add nuw nsw i64 %i.011, 1
  %exitcond.not = icmp eq i64 %inc, %n
  br i1 %exitcond.not, label %for.cond.cleanup, label %for.body
}
