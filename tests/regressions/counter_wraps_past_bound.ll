; A counter may step over its bound and the end of its type, and go round again.
;
;   void f(u8 *out, u8 bound) {
;       for (u8 i = 0; i < bound; i += 7) *out++ = i;
;   }
;
; call: i8[256] 255
; call: i8[256] 253
; call: i8[256] n
define void @f(ptr %out, i8 zeroext %bound) {
entry:
  br label %for.cond
for.cond:
  %i.0 = phi i8 [ 0, %entry ], [ %conv4, %for.inc ]
  %out.addr.0 = phi ptr [ %out, %entry ], [ %incdec.ptr, %for.inc ]
  %conv = zext i8 %i.0 to i32
  %conv1 = zext i8 %bound to i32
  %cmp = icmp slt i32 %conv, %conv1
  br i1 %cmp, label %for.body, label %for.end
for.body:
  %incdec.ptr = getelementptr inbounds nuw i8, ptr %out.addr.0, i32 1
  store i8 %i.0, ptr %out.addr.0
  br label %for.inc
for.inc:
  %conv3 = zext i8 %i.0 to i32
  %add = add nsw i32 %conv3, 7
  %conv4 = trunc i32 %add to i8
  br label %for.cond
for.end:
  ret void
}
