; Bits packed by an inner loop.
;   for (i64 i = 0; i < n; i++) { u64 w = 0; for (i64 j = 0; j < 64; j++) w |= (u64)(a[64 * i + j] > 0) << j;
;   words[i] = w; }
; golden: v3.plan

define void @bitmap_pack(ptr noalias %words, ptr noalias %a, i64 %n) {
entry:
  %cmp20 = icmp sgt i64 %n, 0
  br i1 %cmp20, label %for.cond1.preheader, label %for.cond.cleanup

for.cond1.preheader:
  %i.021 = phi i64 [ %inc9, %for.cond.cleanup3 ], [ 0, %entry ]
  %.idx = shl nsw i64 %i.021, 8
  %0 = getelementptr inbounds nuw i8, ptr %a, i64 %.idx
  br label %for.body4

for.cond.cleanup:
  ret void

for.cond.cleanup3:
  %arrayidx7 = getelementptr inbounds nuw i64, ptr %words, i64 %i.021
  store i64 %or, ptr %arrayidx7, align 8
  %inc9 = add nuw nsw i64 %i.021, 1
  %exitcond22.not = icmp eq i64 %inc9, %n
  br i1 %exitcond22.not, label %for.cond.cleanup, label %for.cond1.preheader

for.body4:
  %j.019 = phi i64 [ 0, %for.cond1.preheader ], [ %inc, %for.body4 ]
  %w.018 = phi i64 [ 0, %for.cond1.preheader ], [ %or, %for.body4 ]
  %arrayidx = getelementptr inbounds nuw i32, ptr %0, i64 %j.019
  %1 = load i32, ptr %arrayidx, align 4
  %cmp5 = icmp sgt i32 %1, 0
  %conv6 = zext i1 %cmp5 to i64
  %shl = shl nuw i64 %conv6, %j.019
  %or = or i64 %shl, %w.018
  %inc = add nuw nsw i64 %j.019, 1
  %exitcond.not = icmp eq i64 %inc, 64
  br i1 %exitcond.not, label %for.cond.cleanup3, label %for.body4
}
