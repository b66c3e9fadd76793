; Two arms end alike after different comparisons. The flags do not live into a shared block.
; call: i8[1] i64[2]=0..3 n
define void @f(ptr noalias %out, ptr noalias %limits, i64 %n) optsize {
entry:
  %is_odd = trunc i64 %n to i1
  br i1 %is_odd, label %odd, label %even
odd:
  %low = load volatile i64, ptr %limits
  %is_low = icmp slt i64 %low, %n
  %low.byte = zext i1 %is_low to i8
  store volatile i8 %low.byte, ptr %out
  br label %done
even:
  %second = getelementptr inbounds i64, ptr %limits, i64 1
  %high = load volatile i64, ptr %second
  %is_high = icmp slt i64 %high, 2
  %high.byte = zext i1 %is_high to i8
  store volatile i8 %high.byte, ptr %out
  br label %done
done:
  %i = phi i64 [ 0, %odd ], [ 0, %even ], [ %next, %done ]
  %seen = load volatile i8, ptr %out
  %next = add nuw nsw i64 %i, 1
  %more = icmp slt i64 %i, %n
  br i1 %more, label %done, label %end
end:
  ret void
}
