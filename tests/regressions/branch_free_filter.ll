; A filter without a branch stores its last value even if it does not keep it.
;
;   i64 f(i32 *restrict out, const i32 *in, i64 n) {
;       i64 kept = 0;
;       for (i64 i = 0; i < n; i++) { out[kept] = in[i]; kept += in[i] > 0; }
;       return kept;
;   }
;
; call: i32[n] i32[n] n
; call: i32[1] i32[n]=-9..0 n
define i64 @f(ptr noalias %out, ptr %in, i64 %n) {
entry:
  %cmp11 = icmp sgt i64 %n, 0
  br i1 %cmp11, label %for.body, label %for.cond.cleanup
for.cond.cleanup:
  %kept.0.lcssa = phi i64 [ 0, %entry ], [ %add, %for.body ]
  ret i64 %kept.0.lcssa
for.body:
  %i.013 = phi i64 [ %inc, %for.body ], [ 0, %entry ]
  %kept.012 = phi i64 [ %add, %for.body ], [ 0, %entry ]
  %arrayidx = getelementptr inbounds nuw i32, ptr %in, i64 %i.013
  %0 = load i32, ptr %arrayidx
  %arrayidx1 = getelementptr inbounds nuw i32, ptr %out, i64 %kept.012
  store i32 %0, ptr %arrayidx1
  %cmp3 = icmp sgt i32 %0, 0
  %conv4 = zext i1 %cmp3 to i64
  %add = add nuw nsw i64 %kept.012, %conv4
  %inc = add nuw nsw i64 %i.013, 1
  %exitcond.not = icmp eq i64 %inc, %n
  br i1 %exitcond.not, label %for.cond.cleanup, label %for.body
}
