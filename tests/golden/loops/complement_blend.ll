; The blend of narrow_arithmetic.ll in another spelling, which must get the same pair.
;   for (i64 i = 0; i < n; i++) out[i] = (a[i] * w[i] + b[i] * (u8)~w[i] + 127) / 255;
; golden: v3.plan

define void @complement_blend(ptr noalias %out, ptr noalias %a, ptr noalias %b, ptr noalias %w, i64 %n) {
entry:
  %cmp20 = icmp sgt i64 %n, 0
  br i1 %cmp20, label %for.body, label %for.cond.cleanup

for.cond.cleanup:
  ret void

for.body:
  %i.021 = phi i64 [ %inc, %for.body ], [ 0, %entry ]
  %arrayidx = getelementptr inbounds nuw i8, ptr %a, i64 %i.021
  %0 = load i8, ptr %arrayidx, align 1
  %conv = zext i8 %0 to i32
  %arrayidx1 = getelementptr inbounds nuw i8, ptr %w, i64 %i.021
  %1 = load i8, ptr %arrayidx1, align 1
  %conv2 = zext i8 %1 to i32
  %mul = mul nuw nsw i32 %conv2, %conv
  %arrayidx3 = getelementptr inbounds nuw i8, ptr %b, i64 %i.021
  %2 = load i8, ptr %arrayidx3, align 1
  %conv4 = zext i8 %2 to i32
  %not = xor i8 %1, -1
  %conv8 = zext i8 %not to i32
  %mul9 = mul nuw nsw i32 %conv4, %conv8
  %add = add nuw nsw i32 %mul, 127
  %add10 = add nuw nsw i32 %add, %mul9
  %div = udiv i32 %add10, 255
  %conv11 = trunc i32 %div to i8
  %arrayidx12 = getelementptr inbounds nuw i8, ptr %out, i64 %i.021
  store i8 %conv11, ptr %arrayidx12, align 1
  %inc = add nuw nsw i64 %i.021, 1
  %exitcond.not = icmp eq i64 %inc, %n
  br i1 %exitcond.not, label %for.cond.cleanup, label %for.body
}
