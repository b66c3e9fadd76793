; The counter's start enters the address as a multiple of the stride, by a factor that is larger than any type.
; call: i8[4n] 4 n
define void @f(ptr noalias %bytes, i64 %stride, i64 %n) {
entry:
  %bound = add i64 %n, -9223372036854775807
  %any = icmp sgt i64 %bound, -9223372036854775807
  br i1 %any, label %loop, label %done
loop:
  %counter = phi i64 [ -9223372036854775807, %entry ], [ %next, %loop ]
  %i = sub i64 %counter, -9223372036854775807
  %row = mul nsw i64 %i, %stride
  %record = mul nuw nsw i64 %i, 4
  %from0.at = add nsw i64 %record, 0
  %from0 = getelementptr inbounds i8, ptr %bytes, i64 %from0.at
  %x0 = load i8, ptr %from0
  %y0 = add i8 %x0, 1
  %to0.at = add nsw i64 %row, 0
  %to0 = getelementptr inbounds i8, ptr %bytes, i64 %to0.at
  store i8 %y0, ptr %to0
  %from1.at = add nsw i64 %record, 1
  %from1 = getelementptr inbounds i8, ptr %bytes, i64 %from1.at
  %x1 = load i8, ptr %from1
  %y1 = add i8 %x1, 1
  %to1.at = add nsw i64 %row, 1
  %to1 = getelementptr inbounds i8, ptr %bytes, i64 %to1.at
  store i8 %y1, ptr %to1
  %from2.at = add nsw i64 %record, 2
  %from2 = getelementptr inbounds i8, ptr %bytes, i64 %from2.at
  %x2 = load i8, ptr %from2
  %y2 = add i8 %x2, 1
  %to2.at = add nsw i64 %row, 2
  %to2 = getelementptr inbounds i8, ptr %bytes, i64 %to2.at
  store i8 %y2, ptr %to2
  %from3.at = add nsw i64 %record, 3
  %from3 = getelementptr inbounds i8, ptr %bytes, i64 %from3.at
  %x3 = load i8, ptr %from3
  %y3 = add i8 %x3, 1
  %to3.at = add nsw i64 %row, 3
  %to3 = getelementptr inbounds i8, ptr %bytes, i64 %to3.at
  store i8 %y3, ptr %to3
  %next = add nsw i64 %counter, 1
  %more = icmp slt i64 %next, %bound
  br i1 %more, label %loop, label %done
done:
  ret void
}
