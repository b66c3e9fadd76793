; Arithmetic that C promotes to int.
;   for (i64 i = 0; i < n; i++) out[i] = (a[i] * w[i] + b[i] * (255 - w[i])) / 255;
; golden: v2.plan v3.plan v3.s a64.s

define void @narrow_arithmetic(ptr noalias %out, ptr noalias %a, ptr noalias %b, ptr noalias %w, i64 %n) {
entry:
  %cmp17 = icmp sgt i64 %n, 0
  br i1 %cmp17, label %for.body, label %for.cond.cleanup

for.cond.cleanup:
  ret void

for.body:
  %i.018 = phi i64 [ %inc, %for.body ], [ 0, %entry ]
  %arrayidx = getelementptr inbounds nuw i8, ptr %a, i64 %i.018
  %0 = load i8, ptr %arrayidx, align 1
  %conv = zext i8 %0 to i16
  %arrayidx1 = getelementptr inbounds nuw i8, ptr %w, i64 %i.018
  %1 = load i8, ptr %arrayidx1, align 1
  %conv2 = zext i8 %1 to i16
  %mul = mul nuw i16 %conv2, %conv
  %arrayidx3 = getelementptr inbounds nuw i8, ptr %b, i64 %i.018
  %2 = load i8, ptr %arrayidx3, align 1
  %conv4 = zext i8 %2 to i16
  %sub = xor i16 %conv2, 255
  %mul7 = mul nuw i16 %sub, %conv4
  %add = add i16 %mul7, %mul
  %div = udiv i16 %add, 255
  %conv8 = trunc i16 %div to i8
  %arrayidx9 = getelementptr inbounds nuw i8, ptr %out, i64 %i.018
  store i8 %conv8, ptr %arrayidx9, align 1
  %inc = add nuw nsw i64 %i.018, 1
  %exitcond.not = icmp eq i64 %inc, %n
  br i1 %exitcond.not, label %for.cond.cleanup, label %for.body
}
