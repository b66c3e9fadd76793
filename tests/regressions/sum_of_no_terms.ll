; A sum that starts at -0.0 stays so if it takes no term.
;
;   f32 f(const f32 *in, i64 n) {
;       f32 sum = -0.0f;
;       for (i64 i = 0; i < n; i++) if (in[i] > 0) sum += in[i];
;       return sum;
;   }
;
; call: f32[n]=-9..-1 n
; call: f32[n]=-9..9 n
define float @f(ptr %in, i64 %n) {
entry:
  br label %for.cond
for.cond:
  %sum.0 = phi float [ -0.000000e+00, %entry ], [ %sum.1, %for.inc ]
  %i.0 = phi i64 [ 0, %entry ], [ %inc, %for.inc ]
  %cmp = icmp slt i64 %i.0, %n
  br i1 %cmp, label %for.body, label %for.end
for.body:
  %arrayidx = getelementptr inbounds float, ptr %in, i64 %i.0
  %0 = load float, ptr %arrayidx
  %cmp1 = fcmp ogt float %0, 0.000000e+00
  br i1 %cmp1, label %if.then, label %if.end
if.then:
  %arrayidx2 = getelementptr inbounds float, ptr %in, i64 %i.0
  %1 = load float, ptr %arrayidx2
  %add = fadd float %sum.0, %1
  br label %if.end
if.end:
  %sum.1 = phi float [ %add, %if.then ], [ %sum.0, %for.body ]
  br label %for.inc
for.inc:
  %inc = add nsw i64 %i.0, 1
  br label %for.cond
for.end:
  ret float %sum.0
}
