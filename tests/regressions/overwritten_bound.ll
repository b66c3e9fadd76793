; The loop may overwrite the bound that it reloads.
;
;   void f(i32 *out, const i32 *bound, const i32 *restrict in) {
;       for (i32 i = 0; i < *bound; i++) out[i] = in[i];
;   }
;
; call: i32[n] i32[1]=n i32[n]
; call: i32[n+1]=n &0+0 i32[n+1]=0..1
; call: i32[n+6]=n &0+5 i32[n+6]=0..9
define void @f(ptr %out, ptr %bound, ptr noalias %in) {
entry:
  %0 = load i32, ptr %bound
  %cmp6 = icmp sgt i32 %0, 0
  br i1 %cmp6, label %for.body, label %for.cond.cleanup
for.cond.cleanup:
  ret void
for.body:
  %indvars.iv = phi i64 [ %indvars.iv.next, %for.body ], [ 0, %entry ]
  %arrayidx = getelementptr inbounds nuw i32, ptr %in, i64 %indvars.iv
  %1 = load i32, ptr %arrayidx
  %arrayidx2 = getelementptr inbounds nuw i32, ptr %out, i64 %indvars.iv
  store i32 %1, ptr %arrayidx2
  %indvars.iv.next = add nuw nsw i64 %indvars.iv, 1
  %2 = load i32, ptr %bound
  %3 = sext i32 %2 to i64
  %cmp = icmp slt i64 %indvars.iv.next, %3
  br i1 %cmp, label %for.body, label %for.cond.cleanup
}
