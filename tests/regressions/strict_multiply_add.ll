; A strict sum of `llvm.fmuladd` rounds as the scalar loop does: once for each term where the target has FMA.
;
;   f32 f(const f32 *a, const f32 *b, i64 n) {
;       f32 sum = 0;
;       for (i64 i = 0; i < n; i++) sum += a[i] * b[i];
;       return sum;
;   }
;
; call: f32[n]=-99999..99999 f32[n]=-99999..99999 n
; call: f32[n] f32[n] n
define float @f(ptr %a, ptr %b, i64 %n) {
entry:
  %any = icmp sgt i64 %n, 0
  br i1 %any, label %loop, label %done
loop:
  %i = phi i64 [ 0, %entry ], [ %i.next, %loop ]
  %sum = phi float [ 0.0, %entry ], [ %sum.next, %loop ]
  %a.at = getelementptr inbounds float, ptr %a, i64 %i
  %b.at = getelementptr inbounds float, ptr %b, i64 %i
  %x = load float, ptr %a.at
  %y = load float, ptr %b.at
  %sum.next = call float @llvm.fmuladd.f32(float %x, float %y, float %sum)
  %i.next = add nuw nsw i64 %i, 1
  %more = icmp slt i64 %i.next, %n
  br i1 %more, label %loop, label %done
done:
  %result = phi float [ 0.0, %entry ], [ %sum.next, %loop ]
  ret float %result
}
