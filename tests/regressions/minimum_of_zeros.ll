; A strict minimum keeps the first of two zeros, and passes over NaNs.
;
;   f32 f(const f32 *in, const i32 *negates, i64 n) {
;       f32 low = 9;
;       for (i64 i = 0; i < n; i++) {
;           f32 x = in[i];
;           if (x == 0 && negates[i]) x = -x;
;           if (x < low) low = x;
;       }
;       return low;
;   }
;
; call: f32[n]=0..1 i32[n]=0..1 n
; call: f32[n] i32[n]=0 n
define float @f(ptr %in, ptr %negates, i64 %n) {
entry:
  %cmp13 = icmp sgt i64 %n, 0
  br i1 %cmp13, label %for.body, label %for.cond.cleanup
for.cond.cleanup:
  %low.0.lcssa = phi float [ 9.000000e+00, %entry ], [ %low.1, %if.end ]
  ret float %low.0.lcssa
for.body:
  %i.015 = phi i64 [ %inc, %if.end ], [ 0, %entry ]
  %low.014 = phi float [ %low.1, %if.end ], [ 9.000000e+00, %entry ]
  %arrayidx = getelementptr inbounds nuw float, ptr %in, i64 %i.015
  %0 = load float, ptr %arrayidx
  %cmp1 = fcmp oeq float %0, 0.000000e+00
  br i1 %cmp1, label %land.lhs.true, label %if.end
land.lhs.true:
  %arrayidx2 = getelementptr inbounds nuw i32, ptr %negates, i64 %i.015
  %1 = load i32, ptr %arrayidx2
  %tobool.not = icmp eq i32 %1, 0
  br i1 %tobool.not, label %if.end, label %if.then
if.then:
  %fneg = fneg float %0
  br label %if.end
if.end:
  %x.0 = phi float [ %fneg, %if.then ], [ %0, %land.lhs.true ], [ %0, %for.body ]
  %cmp3 = fcmp olt float %x.0, %low.014
  %low.1 = select i1 %cmp3, float %x.0, float %low.014
  %inc = add nuw nsw i64 %i.015, 1
  %exitcond.not = icmp eq i64 %inc, %n
  br i1 %exitcond.not, label %for.cond.cleanup, label %for.body
}
