; A counter may step over the value that ends the loop, and meet it on a later round.
;
;   void f(u8 *out, u8 end) {
;       for (u8 i = 0; i != end; i += 3) *out++ = i;
;   }
;
; call: i8[256] n
; call: i8[256] n+100
define void @f(ptr %out, i8 zeroext %end) {
entry:
  br label %for.cond
for.cond:
  %i.0 = phi i8 [ 0, %entry ], [ %conv4, %for.inc ]
  %out.addr.0 = phi ptr [ %out, %entry ], [ %incdec.ptr, %for.inc ]
  %conv = zext i8 %i.0 to i32
  %conv1 = zext i8 %end to i32
  %cmp = icmp ne i32 %conv, %conv1
  br i1 %cmp, label %for.body, label %for.end
for.body:
  %incdec.ptr = getelementptr inbounds nuw i8, ptr %out.addr.0, i32 1
  store i8 %i.0, ptr %out.addr.0
  br label %for.inc
for.inc:
  %conv3 = zext i8 %i.0 to i32
  %add = add nsw i32 %conv3, 3
  %conv4 = trunc i32 %add to i8
  br label %for.cond
for.end:
  ret void
}
